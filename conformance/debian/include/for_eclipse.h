// silx and pyFAI include this for the sake of an editor, and do not install it.
