"""This package cuts text into sentences and tokens, and has the forms for comparing words."""
