require('./app.cjs').runApp(require('strictcl'), require('strictcl/compute'));
