"""Launches the app. This is also what a Hugging Face Space runs."""

from wiki_assist.cli import main

if __name__ == "__main__":
    main()
