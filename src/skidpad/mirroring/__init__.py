"""Making mirrors: by a crawl, by running a suite, or from a HAR."""
