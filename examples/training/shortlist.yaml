sources:
  customers: {location: synthetic-customers.csv, key: customer_id}
  orders: {location: synthetic-orders.csv, key: customer_id, types: {date: date, amount: double}}
  features:
    key: customer_id
    query: >
      select c.customer_id, c.age, c.region, count(o.date) as orders_90d, sum(o.amount) as spend_90d
      from customers c left join orders o
        on o.customer_id = c.customer_id and o.date between date_sub(current_date, 89) and current_date
      group by all
segments:
  adults: {source: features, where: "age >= 18"}
