// A user's own `shade` or `pixel` comes before this, and the engine's declarations after it.
