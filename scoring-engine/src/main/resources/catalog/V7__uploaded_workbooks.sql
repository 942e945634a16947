-- 1 if the file was sent as a workbook, and is kept as the CSV of one sheet.
alter table uploads add column from_workbook integer not null default 0;
