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
  demo-meat: {file: meat.pmml}
  demo-wine: {file: wine.pmml}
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
  demo-week:
    segment: demo-women-30-40
    exclude:
      - {name: no address, where: email is null}
      - {name: opted out, segment: demo-opted-out, consent: true}
    one_per: household_id
    offers:
      bakery: {model: demo-bakery, value: 8, cost: 0.40, capacity: 30%}
      meat: {model: demo-meat, value: 12, cost: 0.90, capacity: 10%}
      wine: {model: demo-wine, value: 20, cost: 0.70}
    limits: [{offers: [meat, wine], capacity: 25%}]
    budget: 18000
    control: 10%
