"""Writes what follows from the methods' descriptors: functions, help pages and completion."""
