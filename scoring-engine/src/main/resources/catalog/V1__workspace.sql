-- Runs on SQLite and on PostgreSQL. Times are milliseconds since 1970, UTC; documents are JSON; paths are relative.

create table definitions (
    kind text not null,
    name text not null,
    document text not null,
    defined_by text not null,
    primary key (kind, name)
);

-- "holder" needs "target", so the target cannot be removed. Both are written like "segment women-30-40".
create table pins (
    holder text not null,
    target text not null,
    primary key (holder, target)
);
create index pins_by_target on pins (target);

create table model_versions (
    name text not null,
    version integer not null,
    sha256 text not null,
    rank_class text,
    rank_output text,
    ascending boolean not null,
    description text not null,
    added_at bigint not null,
    primary key (name, version)
);

create table model_aliases (
    name text not null,
    alias text not null,
    version integer not null,
    primary key (name, alias),
    foreign key (name, version) references model_versions (name, version) on delete cascade
);

create table runs (
    id ${serial},
    status text not null,
    segment text,
    model text,
    model_version integer,
    spec text not null,
    as_of bigint not null,
    finished_at bigint,
    lease_holder text,
    lease_until bigint,
    cancel_requested boolean not null default false,
    progress text,
    outcome text,
    error text
);
create index runs_by_status on runs (status);
create index runs_by_segment on runs (segment, model);

create table pieces (
    run bigint not null references runs (id) on delete cascade,
    number integer not null,
    label text not null,
    row_count bigint not null,
    seconds double precision not null,
    attempts integer not null,
    primary key (run, number)
);

create table tokens (
    sha256 text primary key,
    name text not null,
    role text not null,
    added_at bigint not null,
    revoked_at bigint
);

create table audit (
    id ${serial},
    logged_at bigint not null,
    actor text not null,
    role text not null,
    action text not null,
    subject text not null,
    detail text not null
);

create table releases (
    id ${serial},
    campaign text not null,
    send_date text not null,
    revision integer not null,
    entity text not null,
    cancelled boolean not null default false,
    replaced_by bigint,
    pruned boolean not null default false,
    created_at bigint not null,
    document text not null
);
create index releases_by_date on releases (send_date);

-- The subject is a run, and in reports a release. A measurement outlives it.
create table evaluations (
    id ${serial},
    subject bigint not null,
    created_at bigint not null,
    document text not null
);

create table reports (
    id ${serial},
    subject bigint not null,
    created_at bigint not null,
    document text not null
);
