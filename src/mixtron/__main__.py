from mixtron.cli.app import main

main()
