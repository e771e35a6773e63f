"""Models, examples, search, the knowledge graph and readers. Nothing here knows of LangGraph."""
