"""This package validates configs, parses YAML, and holds the limits and the registries."""
