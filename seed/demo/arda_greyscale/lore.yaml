name: Arda Greyscale

# The calendar is in calendar.json: years count down to the Rinse, and start again with each age after it.

species:
  human: {max_age: 105, adult_at: 17}
