"""Scripted testers: running a script, wording its steps, and recording one from play."""
