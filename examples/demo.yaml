# What `shortlist demo` applies, beside the synthetic customers and outcomes that it makes.
sources:
  demo-customers: {location: customers, key: customer_id, entity: demo-customer}
  demo-synthetic-outcomes: {location: outcomes, key: customer_id, entity: demo-customer}
segments:
  demo-women-30-40:
    source: demo-customers
    where: "gender = 'F' and age between 30 and 40"
    keep: [household_id, email]
  demo-opted-out: {source: demo-customers, where: opt_in is not true}
models:
  demo-bakery: {file: bakery.pmml}
campaigns:
  demo-bakery-offer:
    segment: demo-women-30-40
    model: demo-bakery
    exclude:
      - {name: no address, where: email is null}
      - {name: opted out, segment: demo-opted-out, consent: true}
    contact_cap: {contacts: 2, days: 7}
    one_per: household_id
    top: 30%
    control: 10%
