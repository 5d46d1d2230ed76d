from skidpad.cli.main import main

main()
