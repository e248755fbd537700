-- Makes the database lose what the cases write, without a word to Gitea. What their `setup` makes is kept.

-- A new row is removed as its transaction ends, so Gitea has got its id and sees no error.
create function drop_new_row() returns trigger language plpgsql as $$
begin
  execute format('delete from %I where id = $1', tg_table_name) using new.id;
  return null;
end $$;

create function drop_change() returns trigger language plpgsql as $$
begin
  return null;
end $$;

-- drop_new_rows(TABLE, the condition on which a row is dropped)
create procedure drop_new_rows(name text, condition text default 'true') language plpgsql as $$
begin
  execute format(
    'create constraint trigger drop_new_row after insert on %I deferrable initially deferred
     for each row when (%s) execute function drop_new_row()', name, condition);
end $$;

call drop_new_rows('attachment');
call drop_new_rows('branch', $$ new.name not in ('main', 'given') $$);
call drop_new_rows('collaboration', 'new.user_id <> 2'); -- bob
call drop_new_rows('comment');
call drop_new_rows('issue', $$ new.name not ilike 'given%' $$);
call drop_new_rows('issue_assignees');
call drop_new_rows('issue_label');
call drop_new_rows('label', $$ new.name not ilike 'given%' $$);
call drop_new_rows('milestone');
call drop_new_rows('release');
call drop_new_rows('repository', $$ new.name not ilike 'given%' $$);
call drop_new_rows('star');

create trigger drop_change before update on branch for each row execute function drop_change();
create trigger drop_change before update on issue for each row execute function drop_change();
create trigger drop_change before update on repository
  for each row when (new.description <> old.description) execute function drop_change();
