"""The sources of a Jekyll, Hugo or Astro site: what the generator publishes, where, and about whom."""
