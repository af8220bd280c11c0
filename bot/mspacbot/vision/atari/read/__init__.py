"""Read one picture: its walls, pills, sprites and panel."""
