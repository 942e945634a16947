@param String name
<form hx-post="${name.isEmpty() ? "/models" : "/models/" + name + "/versions"}" hx-ext="file-body">
  <label>Model file<input type="file" class="drop" required><small>PMML, XGBoost (.json, .ubj) or LightGBM (.txt), plain or gzipped. Drop it here, or choose it.</small></label>
  @if(name.isEmpty())
    @template.parts.field(label = "Model name", name = "name", required = true)
  @endif
  <details>
    <summary>What to rank by</summary>
    <div class="grid">
      @template.parts.field(label = "Class", name = "class")
      @template.parts.field(label = "Or output", name = "output")
      <label>Best score<select name="ascending"><option value="">As before, or highest</option><option value="false">Highest</option><option value="true">Lowest</option></select></label>
    </div>
  </details>
  <p class="actions"><button>Upload</button></p>
</form>
