"""What a game describes: sprites, layers, text and frames. Nothing here touches a console."""
