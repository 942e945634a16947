@param String name
@param String formula = ""
<form hx-post="${name.isEmpty() ? "/models/formulas" : "/models/" + name + "/formula"}">
  @template.parts.field(label = "Formula", name = "formula", value = formula, required = true, hint = "Over columns and models, such as churn * yearly_margin")
  <div class="grid">
    @if(name.isEmpty())@template.parts.field(label = "Name of the formula", name = "name", required = true)@endif
    <label>Best value<select name="ascending"><option value="">As before, or highest</option><option value="false">Highest</option><option value="true">Lowest</option></select></label>
  </div>
  <p class="actions"><button class="outline">Add the formula</button></p>
</form>
