"""Opening, saving, importing and exporting, and keeping work safe."""
