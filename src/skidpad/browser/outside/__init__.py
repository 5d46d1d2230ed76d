"""Lending a browser to a program that drives it by itself, and turning what that does into steps."""
