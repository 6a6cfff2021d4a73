from onepage.cli import main

main()
