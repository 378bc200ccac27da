from storyproof.cli.main import main

main()
