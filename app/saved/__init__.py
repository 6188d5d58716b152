"""An analysis outside the program: as a settings file, as an archive with its data, and as code."""
