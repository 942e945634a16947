@import dev.shortlist.catalog.Definitions
@import dev.shortlist.source.SourceDefinition
@param Definitions.Entry<SourceDefinition> replaced = null
<form hx-post="/sources" hx-ext="file-body">
  <label>CSV or Excel file<input type="file" class="drop" required data-header="columns"><small>Drop it here, or choose it. Up to 1 GiB.</small></label>
  <datalist id="columns"></datalist>
  @if(replaced == null)
    @template.parts.field(label = "Source name", name = "name", required = true)
  @else
    <input type="hidden" name="name" value="${replaced.name()}"><input type="hidden" name="version" value="${replaced.version()}">
  @endif
  <%-- The last file's encoding would read a UTF-8 file without a fault, and garble it. --%>
  @template.parts.fileSettings(source = replaced == null ? null : replaced.definition(), encoding = "", columns = "columns")
  <p class="actions"><button>Upload</button></p>
</form>
