-- By source, the snapshot of a Delta or Iceberg table that the run reads, also when it is resumed.
alter table runs add column snapshots text;
