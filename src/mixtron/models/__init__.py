"""Trained models, and the file that keeps one."""
