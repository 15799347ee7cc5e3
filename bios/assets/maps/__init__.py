"""From a map as `tiled` reads it to a `Level`: stamps on planes, cut into squares, fitted and uploaded."""
