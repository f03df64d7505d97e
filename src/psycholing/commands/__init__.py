"""What the commands do. Each imports the model code only after its input has been read and checked."""
