"""Having a model draft the records of a simulation."""
