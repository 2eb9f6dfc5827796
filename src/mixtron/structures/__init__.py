"""Structures turn weights into scores, and outputs back into features."""
