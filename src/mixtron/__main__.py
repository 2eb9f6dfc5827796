"""`python -m mixtron` runs the command line."""

from mixtron.cli.app import main

main()
