"""The implementations that can be checked: Python functions and commands."""
