sources:
  customers: {location: synthetic-customers.csv, key: customer_id}
  opt-outs: {location: synthetic-opt-outs.csv, key: customer_id}
  purchases: {location: synthetic-purchases.csv, key: customer_id}
segments:
  adults: {source: customers, where: age >= 18, keep: [email]}
  opted-out: {source: opt-outs}
models:
  bakery: {file: ../bakery.pmml}
settings:
  exclude:
    - {name: opted out, segment: opted-out, consent: true}
campaigns:
  bakery-offer:
    segment: adults
    model: bakery
    exclude:
      - {name: no address, where: email is null}
    top: 40%
    control: 25%
