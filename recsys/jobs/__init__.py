"""What users can ask for. Each job is a method of `recsys.Recommender`, and a command."""
