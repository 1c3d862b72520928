# This and house.tmx are broken, so that the house, script, tables and looks come from the backup.
script: [
