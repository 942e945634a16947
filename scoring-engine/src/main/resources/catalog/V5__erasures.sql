-- Each erasure of customers. "file" holds the salted hashes of their keys, and the document is its receipt.
-- Status is removing, waiting or done.
create table erasures (
    id ${serial},
    entity text not null,
    file text not null,
    status text not null,
    erased_at bigint not null,
    document text not null
);

-- How the file was read, which a later file of its source may not be. Null for earlier uploads.
alter table uploads add column definition text;
create index audit_by_subject on audit (subject);

-- The last erasure that a run knew of when it read its source.
alter table runs add column erasure_seen bigint not null default 0;
