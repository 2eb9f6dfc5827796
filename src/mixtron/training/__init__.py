"""One training, from corpus to model. The pipeline, the CLI and the API all come here."""
