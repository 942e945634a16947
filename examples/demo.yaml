# What `shortlist demo` applies, beside the synthetic customers that it makes.
sources:
  demo-customers: {location: customers, key: customer_id}
segments:
  demo-women-30-40:
    source: demo-customers
    where: "gender = 'F' and age between 30 and 40"
    keep: [household_id, email]
models:
  demo-bakery: {file: bakery.pmml}
