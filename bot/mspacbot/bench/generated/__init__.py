"""Games whose maze, art and rules are all drawn from a seed. They share no rules with the model.

    game = GeneratedGame.of(seed)    # game.board, game.pills, game.sprites(), game.advance(stick)
    screen = Screen.of(game, seed)   # screen.image(), screen.tiles, screen.art

Seeds below 1000 are for reporting, and some families of art occur only there. Tune on the others.
"""
