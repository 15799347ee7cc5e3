"""A cartridge being played, recorded, rewound and saved. Nothing here knows pygame, threads or sleeping."""
