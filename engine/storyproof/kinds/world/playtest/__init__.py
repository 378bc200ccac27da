"""Running worlds for testers. These need numpy, so they are imported only for a world."""
