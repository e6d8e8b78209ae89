"""What visitors and crawlers see: pages, feeds, the sitemap and uploads."""
