"""The page that shows a game in the browser, and its server."""
