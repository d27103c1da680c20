"""Times every method on inputs that nobody tuned for. docs/performance.md describes it."""
