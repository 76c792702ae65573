"""`vocab lint`, `vocab explain` and `vocab diff`: what a vocabulary makes of names, with no warehouse."""
