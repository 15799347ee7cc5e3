"""A cartridge being played, recorded, rewound and saved.

Every host shares this package, so it imports with NumPy alone, starts no thread and never sleeps.
The host passes in what needs more: a watchdog, a store for saves and a sound card.
"""
