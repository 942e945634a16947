@import dev.shortlist.catalog.Definitions
@import dev.shortlist.console.Display
@import dev.shortlist.source.Origin
@import dev.shortlist.source.SourceDefinition
@param Definitions.Entry<SourceDefinition> source = null
!{var database = source == null ? new Origin.Jdbc("", null, null, null, null, null) : (Origin.Jdbc) source.definition().origin();}
<form hx-post="/warehouse-sources">
  @if(source == null)
    @template.parts.field(label = "Name of the source", name = "name", required = true)
  @else
    <input type="hidden" name="name" value="${source.name()}"><input type="hidden" name="version" value="${source.version()}">
  @endif
  @template.parts.field(label = "JDBC URL", name = "location", value = database.url(), required = true, hint = "Such as jdbc:postgresql://warehouse/crm?user=shortlist")
  @template.parts.field(label = "Password variable", name = "password_env", value = Display.text(database.passwordEnv()), hint = "The name of the server's environment variable that holds the password")
  @template.parts.field(label = "Table", name = "table", value = Display.text(database.table()))
  @template.parts.area(label = "Or a query", name = "query", value = Display.text(database.query()))
  <div class="grid">
    @template.parts.field(label = "Column that is the key", name = "key", value = source == null ? "" : Display.text(source.definition().key()), hint = "It identifies a customer.")
    @template.parts.field(label = "What a key identifies", name = "entity", value = source == null ? "" : source.definition().entity(), hint = "If not a customer")
  </div>
  <p class="actions"><button>Save source</button></p>
</form>
