-- 1 if the file was sent as a workbook, and is kept as the CSV of one sheet.
alter table uploads add column from_workbook integer not null default 0;

-- 1 once rows of erased customers have been taken out of it, or out of the file that it is a copy of.
alter table uploads add column shortened integer not null default 0;
